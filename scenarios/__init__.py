"""Multi-agent stories, judged as the area `scenarios`.

Modules here import each other relatively: the plugin loads this package under another name,
because users' projects have packages called `scenarios` too.
"""
