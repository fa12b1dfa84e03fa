-- Recordings for clues. An upload belongs to one seat and one round, and waits here until the log
-- has settled its fate.
CREATE TABLE sounds (
    game_id    text COLLATE "C" NOT NULL REFERENCES games ON DELETE CASCADE,
    id         text COLLATE "C" NOT NULL,
    -- The log is known to name it. Until a cleaning round notes that, ask sound_fate.
    used       boolean NOT NULL,
    -- Who uploaded it, for which round, and the game's seq then. Null in an imported game.
    player     text,
    round      integer,
    seq        integer,
    media_type text  NOT NULL,
    content    bytea NOT NULL,
    PRIMARY KEY (game_id, id),
    CHECK (used OR (player, round, seq) IS NOT NULL)
);

CREATE INDEX sounds_unsettled ON sounds (game_id) WHERE NOT used;

-- True if a clue names the upload, false if none ever can, and null while its round has no clue.
-- The first of these events after the upload closes the round to clues, and the log never takes an
-- event back, so true and false are final whatever is still in flight on any node. A round that is
-- dealt again keeps its number, and stays open.
CREATE FUNCTION sound_fate(game text, sound text, for_round integer, uploaded_at_seq integer)
RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT event ->> 'sound' IS NOT DISTINCT FROM sound
    FROM events
    WHERE game_id = game AND seq > uploaded_at_seq AND (
        event ->> 'type' IN ('clue_given', 'game_finished')
        OR event ->> 'type' = 'round_started' AND event ->> 'round' <> for_round::text
    )
    ORDER BY seq LIMIT 1
$$;
