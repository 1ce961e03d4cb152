"""The people who sign in: admins and researchers."""
