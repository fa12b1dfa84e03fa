-- WebP files, by the hash of their bytes. Decks and their versions share them.
CREATE TABLE pictures (
    hash text COLLATE "C" PRIMARY KEY,
    webp bytea NOT NULL
);
-- WebP is compressed already.
ALTER TABLE pictures ALTER webp SET STORAGE EXTERNAL;

-- Every version of every deck. Games name these rows, so none is ever changed or removed.
CREATE TABLE decks (
    id        text COLLATE "C" PRIMARY KEY,
    slug      text COLLATE "C" NOT NULL,
    name      text    NOT NULL,
    size      integer NOT NULL,
    bots_see  boolean NOT NULL,
    cards     json    NOT NULL,
    stored_at timestamptz NOT NULL DEFAULT now()
);

-- The version of each imported deck that hosts may pick. The built-in deck has no row here: each
-- node offers the one that it shipped with, so nodes of two releases have nothing to dispute.
CREATE TABLE deck_offers (
    slug    text COLLATE "C" PRIMARY KEY,
    deck_id text COLLATE "C" NOT NULL REFERENCES decks
);
