package system

import (
	"slices"
	"strings"
)

// encodings are PostgreSQL's, by number.
const encodings = `SQL_ASCII EUC_JP EUC_CN EUC_KR EUC_TW EUC_JIS_2004 UTF8 MULE_INTERNAL LATIN1 LATIN2 LATIN3 LATIN4 LATIN5 LATIN6 LATIN7
	LATIN8 LATIN9 LATIN10 WIN1256 WIN1258 WIN866 WIN874 KOI8R WIN1251 WIN1252 ISO_8859_5 ISO_8859_6 ISO_8859_7 ISO_8859_8 WIN1250 WIN1253
	WIN1254 WIN1255 WIN1257 KOI8U SJIS BIG5 GBK UHC GB18030 JOHAB SHIFT_JIS_2004`

func encodingName(c call) any {
	if names := strings.Fields(encodings); int64(c.oidAt(0)) < int64(len(names)) {
		return names[c.oidAt(0)]
	}
	return ""
}

func encodingNumber(c call) any {
	bare := strings.NewReplacer("_", "", "-", "", "UNICODE", "UTF8")
	return slices.Index(strings.Fields(bare.Replace(encodings)), bare.Replace(strings.ToUpper(c.text(0))))
}
