-- What `report` holds: 1 for lines drawn for 80 columns, 2 for structured evidence. A drawing
-- cannot be turned back into data, so the rows that are here keep their format.
ALTER TABLE details ADD COLUMN format INTEGER NOT NULL DEFAULT 1;
