// The page's work on a skill, for `run` in threads/.

export {};
