"""Makes course documents with the libraries that people make them with, and reads them back."""

import io

import docx
import pptx
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from grading import write_files

COURSE = ("--course-id", 1)
PORTRAIT, LANDSCAPE = (612, 792), (720, 405)


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def pdf(*pages, size=PORTRAIT, **options):
    """A page is a list of (left, top, font size, text), or a picture."""
    canvas = Canvas(None, pagesize=size, **options)
    for page in pages:
        if isinstance(page, Image.Image):
            canvas.drawImage(ImageReader(page), 0, 0, *size)
        for left, top, points, text in page if isinstance(page, list) else []:
            canvas.setFont("Helvetica", points)
            for number, line in enumerate(text.split("\n")):
                canvas.drawString(left, size[1] - top - 1.2 * points * number, line)
        canvas.showPage()
    return canvas.getpdfdata()


def scan(text):
    picture = Image.new("L", (1275, 1650), 255)
    ImageDraw.Draw(picture).text((120, 200), text, font=ImageFont.load_default(44))
    return picture


def word_file():
    document = docx.Document()
    document.add_heading("Stacks", 1)
    document.add_paragraph("A stack gives back the ").add_run("newest item.").bold = True
    document.add_page_break()
    document.add_heading("Costs", 2)
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("push", "O(1)"), strict=True):
        cell.text = text
    return saved(document)


def slide_deck():
    deck = pptx.Presentation()
    for title, body in (
        ("Second", "Heaps keep the least on top"),
        ("First", "Tries share prefixes"),
    ):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, body
    slide.notes_slide.notes_text_frame.text = "Mention autocomplete"
    order = deck.slides._sldIdLst
    order.append(order[0])  # As when a slide is dragged: the files keep their numbers.
    return saved(deck)


class Library:
    def __init__(self, homeroom):
        self.homeroom = homeroom

    def ingest(self, name, content, *flags, how=None, **options):
        write_files(self.homeroom.folder, {name: content})
        arguments = ("ingest-pdf", *COURSE, "--file-path", name, *flags)
        return (how or self.homeroom.json)(*arguments, **options)

    def search(self, query, *flags):
        self.last = self.homeroom.json("search-context", *COURSE, f"--query={query}", *flags)
        return self.last["results"]

    def listed(self):
        return self.homeroom.json("list-documents", *COURSE)["documents"]

    def passages(self, name, content):
        """Each as (title, page, text), in order. Every passage matches its document's name."""
        count = self.ingest(name, content, "--document-name", "zebra")["chunk_count"]
        hits = sorted(self.search("zebra", "--limit", 200), key=lambda hit: hit["chunk_index"])
        assert len(hits) == count
        return [(hit["section_title"], hit["page"], hit["text"]) for hit in hits]
