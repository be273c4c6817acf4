"""What each view of the page shows. A function `on_NAME` answers the request whose action is NAME.

- Compare and Check: `form.py` holds what was typed, and `form_subject.py` answers it. Start there, and then read
  `compare.py` and `checking.py`. `question_menu.py` lists the questions, and `opened_file.py` reads a file of data.
- Practise: `practise.py`.
- Sheets: `sheets.py` makes them, and `marking.py` marks the answers.
"""
