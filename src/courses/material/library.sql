-- name: owner_of_token
SELECT owner_id FROM known_tokens WHERE digest = :digest;

-- name: remember_token
INSERT INTO known_tokens (digest, owner_id) VALUES (:digest, :owner_id) ON CONFLICT (digest) DO NOTHING;
