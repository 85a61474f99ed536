"""From results to one document tree, and from that tree to each format."""
