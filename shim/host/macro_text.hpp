// SHIM_TEXT(macro) is what the macro stands for, as a string.
#pragma once

#define SHIM_QUOTE(text) #text
#define SHIM_TEXT(macro) SHIM_QUOTE(macro)
