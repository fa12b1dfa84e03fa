-- The log. Nothing else about a game is truth.
CREATE TABLE events (
    at         bigint  NOT NULL,
    seq        integer NOT NULL CHECK (seq > 0),
    game_id    text COLLATE "C" NOT NULL,
    -- json, not jsonb: cheaper to write, still open to queries, and it keeps the order of keys.
    event      json    NOT NULL,
    -- On the last event of a command: whose it was and its id, so that a resend finds its ack.
    player     text,
    command_id text,
    -- On an event that hands out a token: the token's SHA-256.
    token_hash bytea,
    PRIMARY KEY (game_id, seq)
);

-- One head row for each game. (seq, at) decides between rival appends; the other columns are
-- derived from the log, for listing games and for finding those with something due.
CREATE TABLE games (
    id         text COLLATE "C" PRIMARY KEY,
    seq        integer NOT NULL,
    at         bigint  NOT NULL,
    created_at bigint  NOT NULL,
    due_at     bigint,
    status     text    NOT NULL,
    listed     boolean NOT NULL,
    summary    json    NOT NULL
) WITH (fillfactor = 70);

CREATE INDEX games_due ON games (due_at, id) WHERE due_at IS NOT NULL;
CREATE INDEX games_listed ON games (status, created_at, id) WHERE listed;

-- The key that turns an Idempotency-Key into the same game id and token on every node.
CREATE TABLE server_key (key bytea NOT NULL);
INSERT INTO server_key VALUES (uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));

CREATE FUNCTION refuse_rewriting_history() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' THEN
        IF current_setting('dixit.erasing', true) = OLD.game_id THEN
            RETURN OLD;
        END IF;
    END IF;
    RAISE EXCEPTION 'events are append-only: % is refused', TG_OP
        USING HINT = 'To erase a whole game, run: dixit games delete';
END
$$;

CREATE TRIGGER events_are_append_only BEFORE UPDATE OR DELETE ON events
    FOR EACH ROW EXECUTE FUNCTION refuse_rewriting_history();
CREATE TRIGGER events_are_never_truncated BEFORE TRUNCATE ON events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewriting_history();

CREATE FUNCTION erase_game(game text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    existed boolean;
BEGIN
    -- The head goes first: that waits for an append in flight, and makes every later one lose.
    DELETE FROM games WHERE id = game;
    existed := FOUND;
    PERFORM set_config('dixit.erasing', game, true);
    DELETE FROM events WHERE game_id = game;
    PERFORM set_config('dixit.erasing', '', true);
    RETURN existed;
END
$$;

-- Appends to many games in one statement, and returns those whose head was where the caller
-- expected it. Heads are locked in id order, so two nodes cannot deadlock. The planner settings
-- keep a plan made while the tables were tiny from scanning them once they are not.
CREATE FUNCTION append_events(
    ids text[], old_seqs integer[], old_ats bigint[], new_seqs integer[], new_ats bigint[],
    due_ats bigint[], statuses text[], listeds boolean[], summaries text[],
    event_games text[], event_seqs integer[], event_ats bigint[], event_bodies text[],
    event_players text[], event_commands text[], event_tokens bytea[]
) RETURNS text[] LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET enable_bitmapscan = off
SET enable_hashjoin = off
SET enable_mergejoin = off
SET jit = off
AS $$
DECLARE
    winners text[];
BEGIN
    WITH locked AS (
        SELECT asked.*
        FROM unnest(ids, old_seqs, old_ats, new_seqs, new_ats, due_ats, statuses, listeds, summaries)
            AS asked (id, old_seq, old_at, seq, at, due_at, status, listed, summary)
        JOIN games ON games.id = asked.id
        WHERE games.seq = asked.old_seq AND games.at = asked.old_at
        ORDER BY asked.id COLLATE "C"
        FOR NO KEY UPDATE OF games
    ), won AS (
        UPDATE games
        SET seq = locked.seq, at = locked.at, due_at = locked.due_at, status = locked.status,
            listed = locked.listed, summary = coalesce(locked.summary::json, games.summary)
        FROM locked
        WHERE games.id = locked.id AND games.seq = locked.old_seq AND games.at = locked.old_at
        RETURNING games.id
    )
    SELECT coalesce(array_agg(id), '{}') INTO winners FROM won;

    INSERT INTO events (game_id, seq, at, event, player, command_id, token_hash)
    SELECT game_id, seq, at, body::json, player, command_id, token_hash
    FROM unnest(event_games, event_seqs, event_ats, event_bodies, event_players, event_commands,
                event_tokens) AS new (game_id, seq, at, body, player, command_id, token_hash)
    WHERE game_id = ANY (winners);

    RETURN winners;
END
$$;
