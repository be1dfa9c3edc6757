"""Records side by side, the evidence, and the decisions. Review and Records both show it."""
