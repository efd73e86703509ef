# There is no filter on names or tags: message streams and Sahagin files have no telling extension.
- id: speclint
  name: speclint
  description: Check Stryker, Sahagin, Cucumber Messages, TestEAS and geneseer files.
  entry: speclint validate --skip-unknown
  language: python
  require_serial: true
