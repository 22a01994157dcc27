"""Handlers parse and call. They never wait for a poem or for a send, so none holds up a chat."""
