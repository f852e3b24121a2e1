-- name: add
INSERT INTO files (owner_id, digest, bytes) VALUES (:owner_id, :digest, :bytes) ON CONFLICT DO NOTHING;

-- name: read
SELECT bytes FROM files WHERE owner_id = :owner_id AND digest = :digest;

-- name: remove
DELETE FROM files WHERE owner_id = :owner_id AND digest = :digest;
