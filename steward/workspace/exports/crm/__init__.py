"""The files that go back to a CRM: updates for its surviving records, and the plan for merging the rest."""
