package unconditionalwrite

var lastError error
