// The part of PDFium's stable C interface that is used here. Its wheel has no headers.
#pragma once
#include <cstddef>

// NOLINTBEGIN(readability-identifier-naming, google-runtime-int)
extern "C" {

using Handle = void*;
struct FS_RECTF {
  float left, top, right, bottom;
};
struct FS_MATRIX {
  float a, b, c, d, e, f;
};
constexpr unsigned long FPDF_ERR_PASSWORD = 4;
constexpr unsigned long FPDF_ERR_SECURITY = 5;
constexpr int FPDF_PAGEOBJ_PATH = 2;
constexpr int FPDF_PAGEOBJ_IMAGE = 3;
constexpr int FPDF_PAGEOBJ_FORM = 5;
constexpr int FPDFBitmap_Gray = 1;

void FPDF_InitLibrary();
Handle FPDF_LoadMemDocument64(const void* bytes, std::size_t size, const char* password);
unsigned long FPDF_GetLastError();
int FPDF_GetSecurityHandlerRevision(Handle document);
unsigned long FPDF_GetMetaText(Handle document, const char* tag, void* text, unsigned long size);
int FPDF_GetPageCount(Handle document);
Handle FPDF_LoadPage(Handle document, int index);
void FPDF_ClosePage(Handle page);
float FPDF_GetPageWidthF(Handle page);
float FPDF_GetPageHeightF(Handle page);
int FPDF_PageToDevice(Handle page, int left, int top, int width, int height, int rotation,
                      double page_x, double page_y, int* x, int* y);

Handle FPDFText_LoadPage(Handle page);
void FPDFText_ClosePage(Handle text);
int FPDFText_CountChars(Handle text);
unsigned FPDFText_GetUnicode(Handle text, int index);
int FPDFText_HasUnicodeMapError(Handle text, int index);
int FPDFText_GetCharBox(Handle text, int index, double* left, double* right, double* bottom,
                        double* top);
int FPDFText_IsHyphen(Handle text, int index);
double FPDFText_GetFontSize(Handle text, int index);
unsigned long FPDFText_GetFontInfo(Handle text, int index, void* name, unsigned long size,
                                   int* flags);
int FPDFText_GetMatrix(Handle text, int index, FS_MATRIX* matrix);
int FPDFText_GetLooseCharBox(Handle text, int index, FS_RECTF* box);
int FPDFText_GetCharOrigin(Handle text, int index, double* x, double* y);
Handle FPDFText_GetTextObject(Handle text, int index);

int FPDFLink_Enumerate(Handle page, int* position, Handle* link);
int FPDFLink_GetAnnotRect(Handle link, FS_RECTF* box);
Handle FPDFLink_GetAction(Handle link);
unsigned long FPDFAction_GetURIPath(Handle document, Handle action, void* address,
                                    unsigned long size);

int FPDFPage_CountObjects(Handle page);
Handle FPDFPage_GetObject(Handle page, int index);
int FPDFPageObj_GetType(Handle object);
int FPDFPageObj_GetBounds(Handle object, float* left, float* bottom, float* right, float* top);
int FPDFFormObj_CountObjects(Handle form);
Handle FPDFFormObj_GetObject(Handle form, unsigned long index);
int FPDFImageObj_GetImagePixelSize(Handle image, unsigned* width, unsigned* height);

Handle FPDFBitmap_CreateEx(int width, int height, int format, void* pixels, int stride);
void FPDF_RenderPageBitmap(Handle bitmap, Handle page, int left, int top, int width, int height,
                           int rotation, int flags);
}
// NOLINTEND(readability-identifier-naming, google-runtime-int)
