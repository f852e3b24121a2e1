-- name: close_earlier
DELETE FROM spreads WHERE owner_id = :owner_id AND run_id = :run_id;

-- name: open
INSERT INTO spreads (id, run_id, owner_id, terms) VALUES (:spread_id, :run_id, :owner_id, :terms);

-- name: close
DELETE FROM spreads WHERE owner_id = :owner_id AND id = :spread_id;

-- name: close_abandoned
DELETE FROM spreads WHERE run_id NOT IN (
  SELECT id FROM tasks
  JOIN leases ON leases.owner_id = tasks.owner_id AND leases.subject = tasks.subject
  WHERE expires_at > {{now_ms}} - 60000);

-- name: hand_out
INSERT INTO batches (spread_id, owner_id, number, seat, orders)
VALUES (:spread_id, :owner_id, :number, :seat, :orders);

-- name: collect
DELETE FROM batches WHERE owner_id = :owner_id AND spread_id = :spread_id AND results IS NOT NULL
RETURNING number, results;

-- name: take_back
DELETE FROM batches WHERE owner_id = :owner_id AND spread_id = :spread_id AND number = :number;

-- name: open_ones
SELECT spreads.id, spreads.owner_id, run_id, process FROM spreads
JOIN tasks ON tasks.id = run_id
JOIN leases ON leases.owner_id = tasks.owner_id AND leases.subject = tasks.subject
WHERE expires_at >= {{now_ms}} AND COALESCE(runs_on, :one) IN (:one, :other)
ORDER BY RANDOM();

-- name: terms
SELECT terms FROM spreads WHERE owner_id = :owner_id AND id = :spread_id;

-- name: next_batch
SELECT number, orders FROM spreads
LEFT JOIN batches ON spread_id = id AND seat = :seat AND results IS NULL
WHERE spreads.owner_id = :owner_id AND id = :spread_id
ORDER BY number LIMIT 1;

-- name: hand_in
UPDATE batches SET results = :results, orders = ''
WHERE owner_id = :owner_id AND spread_id = :spread_id AND number = :number AND seat = :seat
RETURNING number;
