"""A language model as a strategy. A provider's SDK is imported only when a model of that provider is named."""
