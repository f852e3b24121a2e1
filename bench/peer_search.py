"""The peer of search.py: Chroma's default embedding function, on Homeroom's copy of the model.

As a program, it embeds the chunks in FOLDER/chunks.json, and prints how long the model took to load
and run. It does the least that it can: it reads no PDF and builds no index.
"""

import json
import os
import sys
import time
from pathlib import Path

import numpy

# Both libraries read these as they are imported.
os.environ["ANONYMIZED_TELEMETRY"] = "False"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import chromadb
from chromadb.utils.embedding_functions import ONNXMiniLM_L6_V2
from tokenizers import BertWordPieceTokenizer


def lay_out_model(model, folder):
    """Makes the files that Chroma would otherwise download. It never opens the empty ones."""
    files = Path(folder, ONNXMiniLM_L6_V2.EXTRACTED_FOLDER_NAME)
    files.mkdir()
    (files / "model.onnx").symlink_to(model / "onnx/model.onnx")
    BertWordPieceTokenizer(str(model / "vocab.txt")).save(str(files / "tokenizer.json"))
    for name in ("config.json", "special_tokens_map.json", "tokenizer_config.json", "vocab.txt"):
        (files / name).touch()


def embedding_function(folder):
    """Keeps its model loaded, which Chroma's wrapper of it does not."""
    ONNXMiniLM_L6_V2.DOWNLOAD_PATH = Path(folder)
    ONNXMiniLM_L6_V2.MODEL_DOWNLOAD_URL = "http://127.0.0.1:9"
    return ONNXMiniLM_L6_V2(["CPUExecutionProvider"])


def collection_of(folder, embed, texts, vectors):
    client = chromadb.PersistentClient(Path(folder, "chroma"))
    collection = client.create_collection("course-context", embedding_function=embed)
    size = client.get_max_batch_size()
    for first in range(0, len(texts), size):
        batch = texts[first : first + size]
        ids = [str(first + number) for number in range(len(batch))]
        collection.add(ids, vectors[first : first + size], documents=batch)
    return collection


def main():
    folder = Path(sys.argv[1])
    texts = json.loads((folder / "chunks.json").read_text())
    embed = embedding_function(folder)
    start = time.perf_counter()
    vectors = embed(texts)
    print(time.perf_counter() - start)
    numpy.save(folder / "vectors.npy", vectors)


if __name__ == "__main__":
    main()
