-- name: take
INSERT INTO leases (owner_id, subject, token, process, expires_at)
VALUES (:owner_id, :subject, :token, :process, {{now_ms}} + :life_ms)
ON CONFLICT (owner_id, subject) DO UPDATE
SET token = excluded.token, process = excluded.process, expires_at = excluded.expires_at
WHERE leases.expires_at < {{now_ms}}
RETURNING token;

-- name: holder
SELECT token, process FROM leases WHERE owner_id = :owner_id AND subject = :subject;

-- name: renew
UPDATE leases SET expires_at = {{now_ms}} + :life_ms
WHERE owner_id = :owner_id AND subject = :subject AND token = :token
RETURNING token;

-- name: release
DELETE FROM leases WHERE owner_id = :owner_id AND subject = :subject AND token = :token;

-- name: held
SELECT subject, process FROM leases
WHERE owner_id = :owner_id AND subject LIKE :pattern AND expires_at >= {{now_ms}};

-- name: remove_lapsed
DELETE FROM leases WHERE expires_at < {{now_ms}} - 86400000;
