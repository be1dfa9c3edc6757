"""Who works where and who owns whom, as the desk and Review show and ask it."""
