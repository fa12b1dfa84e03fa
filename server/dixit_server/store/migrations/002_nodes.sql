-- Which nodes are alive, and who is connected to each. Nodes write all of it again after a crash,
-- so it is unlogged.
CREATE UNLOGGED TABLE nodes (
    id      text PRIMARY KEY,
    seen_at timestamptz NOT NULL
);

CREATE UNLOGGED TABLE presence (
    game_id  text COLLATE "C" NOT NULL,
    node     text    NOT NULL REFERENCES nodes ON DELETE CASCADE,
    online   text[]  NOT NULL,
    watching integer NOT NULL,
    PRIMARY KEY (game_id, node)
);

CREATE INDEX presence_by_node ON presence (node);
