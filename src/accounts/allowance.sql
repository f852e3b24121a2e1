-- name: add
INSERT INTO spending (owner_id, day, resource, amount)
VALUES (:owner_id, {{now_ms}} / 86400000, :resource, :amount)
ON CONFLICT (owner_id, day, resource) DO UPDATE SET amount = spending.amount + excluded.amount
RETURNING amount;

-- name: today
SELECT amount FROM spending
WHERE owner_id = :owner_id AND day = {{now_ms}} / 86400000 AND resource = :resource;
