"""From a file of posts, in any format that is known, to `Record`s."""
