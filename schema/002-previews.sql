-- A dataset is previewed from its parsed form, so the copy that was kept for previews goes.

UPDATE items SET bytes = items.bytes - blobs.bytes FROM blobs
    WHERE blobs.item = items.id AND blobs.name = 'table' AND collection = 'datasets';

UPDATE blobs SET item = NULL
    WHERE name = 'table' AND item IN (SELECT id FROM items WHERE collection = 'datasets');
