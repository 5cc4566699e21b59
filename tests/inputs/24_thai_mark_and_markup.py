MY_MESSAGE = "<b>𠮷</b>\r\n\u200bคุณสมศักดิ์ 🫠 " + "ครับ " * 40
MY_PART = "สมศักดิ์"
# Afterwards
assert "(14, 22)" in SHOWN["your-matches"] and "(15, 23)" in SHOWN["your-matches"]
assert "first 120 characters" in SHOWN["your-offsets"]
assert "█" * len(MY_PART) in SHOWN["your-offsets"]
