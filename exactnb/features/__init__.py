"""What kinds of feature are built on: the contract, the normal density, and documents as bags of words."""
