"""The desk: records side by side, the evidence, and the decisions. Review and Records both use it."""
