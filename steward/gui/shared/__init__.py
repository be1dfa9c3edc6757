"""What several screens use: their base class, and parts that know about exports, entries and consent."""
