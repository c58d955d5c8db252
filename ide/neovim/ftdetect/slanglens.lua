vim.filetype.add({ extension = { slang = "shaderslang", slangh = "shaderslang", slangir = "slangir" } })
