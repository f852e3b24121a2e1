-- name: close_earlier
DELETE FROM distributed_runs WHERE owner_id = :owner_id AND run_id = :run_id;

-- name: open
INSERT INTO distributed_runs (id, run_id, owner_id, terms) VALUES (:offer_id, :run_id, :owner_id, :terms);

-- name: close
DELETE FROM distributed_runs WHERE owner_id = :owner_id AND id = :offer_id;

-- name: close_abandoned
DELETE FROM distributed_runs WHERE run_id NOT IN (
  SELECT id FROM tasks
  JOIN leases ON leases.owner_id = tasks.owner_id AND leases.subject = tasks.subject
  WHERE expires_at > {{now_ms}} - 60000);

-- name: hand_out
INSERT INTO batches (offer_id, owner_id, number, seat, items)
VALUES (:offer_id, :owner_id, :number, :seat, :items);

-- name: collect
DELETE FROM batches WHERE owner_id = :owner_id AND offer_id = :offer_id AND results IS NOT NULL
RETURNING number, results;

-- name: take_back
DELETE FROM batches WHERE owner_id = :owner_id AND offer_id = :offer_id AND number = :number;

-- name: open_ones
SELECT distributed_runs.id, distributed_runs.owner_id, run_id, process FROM distributed_runs
JOIN tasks ON tasks.id = run_id
JOIN leases ON leases.owner_id = tasks.owner_id AND leases.subject = tasks.subject
WHERE expires_at >= {{now_ms}} AND COALESCE(runs_on, :one) IN (:one, :other)
ORDER BY RANDOM();

-- name: terms
SELECT terms FROM distributed_runs WHERE owner_id = :owner_id AND id = :offer_id;

-- name: next_batch
SELECT number, items FROM distributed_runs
LEFT JOIN batches ON offer_id = id AND seat = :seat AND results IS NULL
WHERE distributed_runs.owner_id = :owner_id AND id = :offer_id
ORDER BY number LIMIT 1;

-- name: hand_in
UPDATE batches SET results = :results, items = ''
WHERE owner_id = :owner_id AND offer_id = :offer_id AND number = :number AND seat = :seat
RETURNING number;
