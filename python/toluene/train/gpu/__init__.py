"""The network on a GPU. Only a run that has one imports this, because it needs Triton."""
