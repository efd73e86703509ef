"""Seeded inputs. Each module is a program that writes one kind."""
