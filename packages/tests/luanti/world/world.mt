gameid = driver
backend = dummy
player_backend = dummy
mod_storage_backend = dummy
auth_backend = sqlite3
