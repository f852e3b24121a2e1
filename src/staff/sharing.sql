-- name: clear
DELETE FROM run_shares WHERE run_id = :run_id;

-- name: add
INSERT INTO run_shares (run_id, owner_id, share) VALUES (:run_id, :owner_id, :share);

-- name: of_run
SELECT share FROM run_shares WHERE run_id = :run_id;

-- name: shared_with
SELECT id, tasks.owner_id FROM run_shares JOIN tasks ON id = run_id
WHERE run_shares.owner_id = :owner_id AND tasks.owner_id <> :owner_id;
