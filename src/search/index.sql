-- The search index is always SQLite, and is not the store. A change here needs a new file name.

-- name: create
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS sources (
  first_row INTEGER PRIMARY KEY, last_row INTEGER NOT NULL, revision TEXT NOT NULL, source TEXT NOT NULL
);
CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(
  title, text, section UNINDEXED, page UNINDEXED, digest UNINDEXED,
  tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);
CREATE TABLE IF NOT EXISTS vectors (
  digest TEXT NOT NULL, model TEXT NOT NULL, vector BLOB NOT NULL, PRIMARY KEY (digest, model)
);

-- name: sources
SELECT first_row, last_row, revision, source FROM sources ORDER BY first_row;

-- name: remove_source
DELETE FROM sources WHERE first_row = :first_row;

-- name: remove_passages
DELETE FROM passages WHERE rowid BETWEEN :first_row AND :last_row;

-- name: remove_unused_vectors
DELETE FROM vectors WHERE digest NOT IN (SELECT digest FROM passages);

-- name: add_source
INSERT INTO sources (first_row, last_row, revision, source)
SELECT last + 1, last + :count, :revision, :source FROM (SELECT COALESCE((
  SELECT last_row FROM sources WHERE first_row BETWEEN :low AND :high ORDER BY first_row DESC LIMIT 1
), :low) AS last)
RETURNING first_row;

-- name: add_passage
INSERT INTO passages (rowid, title, text, section, page, digest)
VALUES (:row, :title, :text, :section, :page, :digest);

-- name: vectors
SELECT passages.rowid AS row, vector FROM passages CROSS JOIN vectors USING (digest)
WHERE model = :model AND passages.rowid BETWEEN :low AND :high;

-- name: passage
SELECT title, text, section, page, digest FROM passages WHERE rowid = :row;

-- name: add_vector
INSERT OR REPLACE INTO vectors (digest, model, vector) VALUES (:digest, :model, :vector);

-- name: match
SELECT rowid AS row, -bm25(passages, 2, 1) AS score FROM passages
WHERE passages MATCH :expression AND rowid BETWEEN :low AND :high ORDER BY score DESC LIMIT 1000;

-- name: highlight
SELECT highlight(passages, 1, :opens, :closes) AS text FROM passages
WHERE passages MATCH :expression AND rowid = :row;
