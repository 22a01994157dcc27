"""Pure functions from data to what a chat sees. Each takes `_`, the reader's Texts, first."""
