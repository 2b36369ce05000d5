"""How closely imported levels, the mock server and the browser game agree with what they stand for."""
