"""The record types of ari's files, and their JSONL form."""
