"""The wiki. Git is the truth; `index` keeps SQLite in step with it, and `gate` is the way in."""
