"""Measures search, beside Chroma and its model on ONNX Runtime: scripts/bench search MODE

quality DIR   nDCG@10 on a corpus in BEIR's layout: corpus.jsonl, queries.jsonl and qrels.tsv
modules       search-modules by keywords, against a Canvas that answers each request after 50 ms
ingest DIR    ingesting a folder, as a new process with an empty index
query         one query on a running server with 20,000 chunks

All but `modules` need the model that scripts/test downloads.
"""

import argparse
import contextlib
import html
import http.client
import itertools
import json
import math
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlsplit

import numpy

import peer_search
from acceptance.serving import PATIENCE, Server
from driver import EMBEDDING_MODEL, Homeroom
from fakes import FakeCanvas

COURSE = ("--course-id", 1)
TOP = 10
MOST_HITS = 200
DELAY = 0.05
CHUNKS_IN_A_FILE = 100
WORDS_IN_A_CHUNK = 10
WORDS_IN_A_QUERY = 6
WARM_UPS = 20


@contextlib.contextmanager
def new_homeroom(with_model=True):
    with tempfile.TemporaryDirectory() as folder:
        homeroom = Homeroom(folder)
        homeroom.env["HOMEROOM_DATA_DIR"] = str(homeroom.folder / "data")
        if with_model:
            homeroom.use_embeddings()
            peer_search.lay_out_model(EMBEDDING_MODEL, folder)
        yield homeroom


def timed(work, *arguments, **options):
    start = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - start, result


def output_of(homeroom, *arguments, program=None):
    """With no time limit, which the tests' driver has."""
    with homeroom.start(*arguments, program=program) as process:
        stdout, stderr = process.communicate()
    assert process.returncode == 0, stderr
    return json.loads(stdout)


def run(homeroom, command, *flags):
    """Fails if the model was wanted and search fell back to keywords."""
    result = output_of(homeroom, command, *COURSE, *flags, "--json")
    is_off = homeroom.env["HOMEROOM_EMBEDDING_MODEL"] == "none"
    assert result["search_mode"] == ("keywords" if is_off else "hybrid"), result["warnings"]
    return result


def indexed_chunks(homeroom, shelf="documents"):
    """Each chunk's source, the text that the model was given, and Homeroom's vector for it."""
    (file,) = homeroom.folder.glob("data/index/*.sqlite3")
    with contextlib.closing(sqlite3.connect(file)) as index:
        rows = index.execute(
            """SELECT source ->> 'name', replace(title || '. ' || text, char(31), ''), vector
            FROM sources CROSS JOIN passages ON passages.rowid BETWEEN first_row AND last_row
            CROSS JOIN vectors USING (digest) WHERE source ->> 'shelf' = ? ORDER BY first_row""",
            [shelf],
        ).fetchall()
    names, texts, vectors = map(list, zip(*rows, strict=True))
    return names, texts, numpy.array([numpy.frombuffer(each, "float32") for each in vectors])


def read_lines(path):
    with path.open() as file:
        return [json.loads(line) for line in file]


def read_judgements(path):
    gains = defaultdict(dict)
    for line in path.read_text().splitlines()[1:]:
        query, document, score = line.split("\t")
        if int(score) > 0:
            gains[query][document] = int(score)
    return gains


def ndcg(ranking, gains):
    """A document's place is that of its best chunk."""

    def discounted(values):
        return sum(value / math.log2(place + 2) for place, value in enumerate(values[:TOP]))

    found = [gains.get(document, 0) for document in dict.fromkeys(ranking)]
    return discounted(found) / discounted(sorted(gains.values(), reverse=True))


def publish(corpus, canvas, folder):
    """Makes a page and a text file of each document, and returns the ids by their names."""
    ids, pages = {}, []
    folder.mkdir()
    for number, document in enumerate(corpus):
        name = " ".join(document["title"].replace("/", " ")[:100].split()).lstrip(".") or "_"
        # A name is searched too, so it is told from its twin by what is not a word.
        while name in ids:
            name += "_"
        ids[name] = ids[f"{name}.txt"] = document["_id"]
        (folder / f"{name}.txt").write_text(document["text"])
        paragraphs = html.escape(document["text"]).split("\n\n")
        body = "".join(f"<p>{each}</p>" for each in paragraphs).replace("\n", "<br>")
        pages.append(canvas.add_page(1, name, body, url=f"page-{number}"))
    for first in range(0, len(pages), 8):
        canvas.add_module(1, items=pages[first : first + 8])
    return ids


def quality(folder, every):
    gains = read_judgements(folder / "qrels.tsv")
    queries = [each for each in read_lines(folder / "queries.jsonl") if each["_id"] in gains]
    queries = queries[::every]
    with new_homeroom() as homeroom, FakeCanvas() as canvas:
        homeroom.use_canvas(canvas)
        homeroom.env["CANVAS_MODULE_CACHE_TTL_SECONDS"] = "86400"
        canvas.add_course(1)
        ids = publish(read_lines(folder / "corpus.jsonl"), canvas, homeroom.folder / "corpus")
        run(homeroom, "ingest-pdf", "--file-path", "corpus")
        embed = peer_search.embedding_function(homeroom.folder)
        meanings = embed([query["text"] for query in queries])
        vectors = {}

        def report(name, rankings):
            score = statistics.mean(
                ndcg([ids[each] for each in ranking], gains[query["_id"]])
                for query, ranking in zip(queries, rankings, strict=True)
            )
            print(f"  {name}: {score:.3f}", flush=True)

        def search(command, field, limit):
            for query in queries:
                found = run(homeroom, command, f"--query={query['text']}", "--limit", limit)
                yield [hit[field] for hit in found["results"]]

        def search_by_peer(shelf):
            names, texts, _ = indexed_chunks(homeroom, shelf)
            if missing := [text for text in texts if text not in vectors]:
                vectors.update(zip(missing, embed(missing), strict=True))
            chunks = numpy.array([vectors[text] for text in texts])
            for meaning in meanings:
                yield [names[each] for each in numpy.argsort(-chunks @ meaning)]

        for shelf, *how in [
            ("modules", "search-modules", "section_title", TOP),
            ("documents", "search-context", "document_name", MOST_HITS),
        ]:
            print(f"{how[0]}: nDCG@{TOP} of {len(queries)} queries")
            homeroom.env["HOMEROOM_EMBEDDING_MODEL"] = "none"
            report("keywords", search(*how))
            homeroom.use_embeddings()
            report("hybrid", search(*how))
            report("embeddings alone, by the peer on the same chunks", search_by_peer(shelf))


def fill_modules(canvas):
    """12 modules of 6 pages, an assignment and a discussion."""
    canvas.add_course(1)
    for week in range(12):
        body = f"<h2>Part</h2><p>{f'A heap keeps the least of {week} items on top. ' * 20}</p>" * 5
        items = [canvas.add_page(1, f"Page {week}.{number}", body) for number in range(6)]
        items.append(canvas.add_assignment(1, name=f"Lab {week}", description=body))
        items.append(canvas.add_discussion(1, f"Talk {week}", body))
        canvas.add_module(1, items=items)


def modules(runs):
    measured = defaultdict(list)
    for _ in range(runs):
        with new_homeroom(with_model=False) as homeroom, FakeCanvas() as canvas:
            homeroom.use_canvas(canvas)
            fill_modules(canvas)
            canvas.delay = DELAY
            for name in ("first time", "second time"):
                canvas.requests.clear()
                seconds, found = timed(run, homeroom, "search-modules", "--query", "heap")
                assert found["results"] and not found["warnings"]
                measured[name].append((seconds, len(canvas.requests)))
    print("search-modules by keywords, 96 items")
    for name, rows in measured.items():
        seconds, requests = zip(*rows, strict=True)
        print(f"  {name}: {statistics.median(seconds):.3f} s, {max(requests)} requests")


def nearest(vectors):
    """Takes each chunk as a query for the others."""
    similarities = vectors @ vectors.T
    numpy.fill_diagonal(similarities, -numpy.inf)
    return [set(row[:TOP]) for row in numpy.argsort(-similarities)]


def ingest(folder, runs):
    rows = []
    for _ in range(runs):
        with new_homeroom() as homeroom:
            ours, _ = timed(run, homeroom, "ingest-pdf", "--file-path", folder.resolve())
            _, texts, our_vectors = indexed_chunks(homeroom)
            (homeroom.folder / "chunks.json").write_text(json.dumps(texts))
            peer = (peer_search.__file__, homeroom.folder)
            theirs, their_model = timed(output_of, homeroom, *peer, program=sys.executable)
            their_vectors = numpy.load(homeroom.folder / "vectors.npy")
            rows.append((ours, theirs, their_model))
    ours, theirs, their_model = map(statistics.median, zip(*rows, strict=True))
    pairs = zip(nearest(our_vectors), nearest(their_vectors), strict=True)
    agreement = statistics.mean(len(one & other) / len(one) for one, other in pairs)
    print(f"Ingesting {len(texts)} chunks")
    print(f"  Homeroom, from the files to the index: {ours:.2f} s")
    print(f"  peer, from the chunks to vectors: {theirs:.2f} s; ratio: {theirs / ours:.2f}")
    print(f"  peer, without its imports: {their_model:.2f} s; ratio: {their_model / ours:.2f}")
    print(f"  agreement on each chunk's {TOP} nearest: {agreement:.1%}")
    print(
        f"  least cosine of a chunk's two vectors: {min((our_vectors * their_vectors).sum(1)):.5f}"
    )


def phrase_maker():
    """Draws the model's own words, which it lists commonest first, by Zipf's law."""
    tokens = (EMBEDDING_MODEL / "vocab.txt").read_text().split("\n")
    words = [each for each in tokens if each.isascii() and each.isalpha() and len(each) > 1]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    chance = random.Random(1)
    return lambda count: " ".join(chance.choices(words, cum_weights=weights, k=count))


def report_latency(name, search, queries):
    seconds = [timed(search, each)[0] for each in queries][WARM_UPS:]
    median, p99 = 1000 * numpy.percentile(seconds, [50, 99])
    print(f"  {name}: median {median:.1f} ms, p99 {p99:.1f} ms", flush=True)
    return median


def time_server(homeroom, queries):
    with Server(homeroom) as server:
        connection = http.client.HTTPConnection(urlsplit(server.http_url).netloc, timeout=PATIENCE)
        server.callback(connection.close)

        def search(text):
            body = json.dumps({"query": text, "limit": 5}).encode()
            headers = {"Content-Type": "application/json"}
            connection.request("POST", "/courses/1/context/search", body, headers)
            response = connection.getresponse()
            reply = response.read()
            assert response.status == 200, f"{response.status}: {reply}"
            found = json.loads(reply)
            assert found["search_mode"] == "hybrid" and found["results"], found

        return report_latency("Homeroom, over HTTP", search, queries)


def time_chroma(homeroom, queries):
    """It is given Homeroom's vectors, since it pads each chunk to 256 tokens to make its own."""
    _, texts, vectors = indexed_chunks(homeroom)
    embed = peer_search.embedding_function(homeroom.folder)
    collection = peer_search.collection_of(homeroom.folder, embed, texts, vectors)
    median = report_latency(
        "Chroma, in this process",
        lambda text: collection.query(query_texts=[text], n_results=5),
        queries,
    )
    report_latency(
        "Chroma, given the query's vector",
        lambda vector: collection.query(query_embeddings=[vector], n_results=5),
        embed(queries),
    )
    return median


def query(chunks, runs):
    phrase = phrase_maker()
    with new_homeroom() as homeroom:
        (homeroom.folder / "notes").mkdir()
        for first in range(0, chunks, CHUNKS_IN_A_FILE):
            count = min(CHUNKS_IN_A_FILE, chunks - first)
            text = "".join(f"# {phrase(1)}\n{phrase(WORDS_IN_A_CHUNK)}\n" for _ in range(count))
            (homeroom.folder / f"notes/{first // CHUNKS_IN_A_FILE}.md").write_text(text)
        assert run(homeroom, "ingest-pdf", "--file-path", "notes")["chunk_count"] == chunks
        queries = [phrase(WORDS_IN_A_QUERY) for _ in range(WARM_UPS + runs)]
        print(f"{runs} queries, with their embedding, on {chunks} chunks")
        ours = time_server(homeroom, queries)
        print(f"  ratio: {time_chroma(homeroom, queries) / ours:.2f}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    modes = parser.add_subparsers(required=True)

    def add_mode(work, *folders, **counts):
        mode = modes.add_parser(work.__name__)
        mode.set_defaults(work=work)
        for name in folders:
            mode.add_argument(name, type=Path)
        for name, (default, meaning) in counts.items():
            mode.add_argument(f"--{name}", type=int, default=default, metavar="N", help=meaning)

    add_mode(quality, "folder", every=(1, "take every Nth query"))
    add_mode(modules, runs=(9, "runs to take the median of"))
    add_mode(ingest, "folder", runs=(5, "runs to take the median of"))
    add_mode(query, chunks=(20_000, "chunks to index"), runs=(500, "queries to time"))
    arguments = vars(parser.parse_args())
    arguments.pop("work")(**arguments)


if __name__ == "__main__":
    main()
