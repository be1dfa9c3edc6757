"""The tables of what is taken again or sent back: files, queries, a CRM's feeds and the outbox."""
