-- What followers of the log have still to do. A row is written by the statement that appends its
-- event, and deleted by the transaction in which its follower acts.
CREATE TABLE follower_work (
    game_id  text COLLATE "C" NOT NULL REFERENCES games ON DELETE CASCADE,
    seq      integer NOT NULL,
    follower text    NOT NULL,
    -- The id of a game that the follower will create, so that asking for it can hurry the work.
    creates  text COLLATE "C",
    failures integer NOT NULL DEFAULT 0,
    due_at   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (game_id, seq, follower)
);

CREATE INDEX follower_work_due ON follower_work (due_at);
CREATE INDEX follower_work_creating ON follower_work (creates) WHERE creates IS NOT NULL;
