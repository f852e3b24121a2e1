DROP TABLE graded_submissions;
DROP TABLE staff_changes;
DROP TABLE run_shares;
DROP TABLE exhibits;
DROP TABLE upload_pieces;
