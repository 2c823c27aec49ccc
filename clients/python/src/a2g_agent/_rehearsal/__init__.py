"""Trying a strategy on requests that are made from a game's spec. The sidecar judges every request and answer."""
