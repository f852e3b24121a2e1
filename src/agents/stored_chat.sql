-- name: find
SELECT reply FROM model_replies WHERE owner_id = :owner_id AND digest = :digest;

-- name: save
INSERT INTO model_replies (owner_id, digest, reply, assignment_id, replied_at)
VALUES (:owner_id, :digest, :reply, :assignment_id, {{now_ms}})
ON CONFLICT (owner_id, digest) DO UPDATE SET reply = excluded.reply, replied_at = excluded.replied_at;
