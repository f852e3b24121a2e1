"""The page, block and file upload parts of the Notion API."""
