-- name: find
SELECT owner_id, canvas_user_id, name, secrets FROM accounts JOIN owners ON owners.id = owner_id
WHERE owner_id = :owner_id;

-- name: save
INSERT INTO accounts (owner_id, name, secrets) VALUES (:owner_id, :name, :secrets)
ON CONFLICT (owner_id) DO UPDATE SET name = excluded.name, secrets = excluded.secrets;

-- name: erase_unused
DELETE FROM accounts WHERE NOT EXISTS (SELECT 1 FROM logins WHERE logins.owner_id = accounts.owner_id)
RETURNING owner_id, secrets;
