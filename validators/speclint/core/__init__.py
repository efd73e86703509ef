"""What every format shares: findings, rules, sources and the runner. It names no format."""
